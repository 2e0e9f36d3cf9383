"""What a response comes to, for the refinement in orders.congu."""

from operator import itemgetter


def answer(response, *fields):
    """These fields of its JSON, or else the status with which it refuses."""
    if response.status_code >= 300:
        return response.status_code
    return itemgetter(*fields)(response.json)

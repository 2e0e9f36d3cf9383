"""Helpers for smtp.congu."""

import smtplib


def greeted(port):
    client = smtplib.SMTP("127.0.0.1", port, local_hostname="localhost", timeout=10)
    client.ehlo()
    return client


def accepted(reply):
    """smtplib gives most refusals as a reply code."""
    code, text = reply
    if code >= 400:
        raise smtplib.SMTPResponseException(code, text)

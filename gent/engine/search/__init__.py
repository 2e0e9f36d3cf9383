"""The search for failing programs. It runs at test time, watches the class, and serves any oracle.

Each strategy is a function of one `Search`, which has the budget and keeps what is found.
"""

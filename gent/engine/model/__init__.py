"""The spec as a program that gives the value of any term."""

"""Requests that make a model of domain interactions, or ask one."""

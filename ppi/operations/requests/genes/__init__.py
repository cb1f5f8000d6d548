"""Requests about expression matrices and gene lists."""

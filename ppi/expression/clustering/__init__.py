"""Distances between expression profiles, and the clusters that they lead to."""

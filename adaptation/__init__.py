"""Learns from a school's own data: a manifest in, new weights and a report out. No Django.

Importing this package loads no numerical library. Training runs in a process of its own.
"""

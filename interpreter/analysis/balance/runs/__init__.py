"""Plays many games under one set of rules, and measures them."""

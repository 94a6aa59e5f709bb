"""Invented names, addresses and other values, drawn from lists and from Faker."""

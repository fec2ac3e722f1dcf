"""Admission of connections: access control, and parsing of the request URL."""

"""The websocket port: handshakes, reading and writing."""

"""Fixtures for the tests of voice framework integrations."""

import socket

import pytest


@pytest.fixture(autouse=True)
def loopback_dns_guard(monkeypatch):
    """Fail a test that resolves a non-loopback host: a framework may call its vendor and hide the error."""
    blocked_hosts, original_getaddrinfo = [], socket.getaddrinfo

    def resolve_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            blocked_hosts.append(host)
            raise socket.gaierror(f"tests may not look up {host}")
        return original_getaddrinfo(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    yield
    assert blocked_hosts == []


@pytest.fixture
def model_working_directory(trains_model_path, tmp_path, monkeypatch):
    """Change to a temporary directory that contains `trains.slu`."""
    (tmp_path / "trains.slu").symlink_to(trains_model_path)
    monkeypatch.chdir(tmp_path)

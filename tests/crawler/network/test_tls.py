import select
import socket
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from pipelines.sites import StopReason
from tests.support.downloads import download, outcomes, raw_server, stub_resolver


@pytest.fixture
def certificate(tmp_path):
    """Self-signed for 127.0.0.1, with its key."""
    key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    made = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := tmp_path / "site.pem").write_bytes(made.public_bytes(pem) + private)
    return path


@pytest.fixture
def context(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


@pytest.fixture
def site(serve, context):
    site = serve({"/": "ok"}, host="127.0.0.1")
    site._server.socket = context.wrap_socket(site._server.socket, server_side=True)
    site.url = site.url.replace("http", "https")
    return site


@pytest.fixture
def trusted(certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))


def test_an_unknown_certificate_is_refused(site):
    (refusal,) = download(site.url)
    assert refusal.reason.startswith("TLS certificate: self")
    assert (refusal.verdict, site.hits) == (StopReason.UNREACHABLE, [])


def test_verifying_can_be_turned_off(site):
    assert outcomes(site.url, DOWNLOAD_VERIFY_CERTIFICATES=False) == [200]


@pytest.mark.parametrize("ciphers", ["AES128-GCM-SHA256", "AES256-SHA", "ECDHE-RSA-AES128-SHA"])
def test_a_server_with_old_ciphers_is_read(site, context, trusted, ciphers):
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers(ciphers)
    assert outcomes(site.url) == [200]
    assert outcomes(site.url, DOWNLOAD_TLS_MIN_VERSION="TLSv1.3", RETRY_ENABLED=False)[0].startswith("no TLS")


def test_a_trusted_certificate_serves_only_its_own_name(site, trusted, monkeypatch):
    stub_resolver(monkeypatch, {"localhost": ["127.0.0.1"]})
    right, wrong = outcomes(site.url, site.url.replace("127.0.0.1", "localhost"))
    assert right == 200
    assert "mismatch" in wrong


def test_https_goes_through_a_proxy_whose_password_the_site_never_sees(site, trusted, monkeypatch):
    heads = []

    def tunnel(client, head):
        heads.append(head)
        with socket.create_connection(site._server.server_address) as server:
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            while (ready := select.select([client, server], [], [], 5)[0]) and (data := ready[0].recv(65536)):
                (server if ready[0] is client else client).sendall(data)

    with raw_server(tunnel) as proxy:
        monkeypatch.setenv("https_proxy", proxy.replace("//", "//me:secret@"))
        assert outcomes(site.url) == [200]
    assert heads[0].startswith(f"CONNECT {site.key} ".encode())
    assert b"Proxy-Authorization: Basic bWU6c2VjcmV0" in heads[0]
    assert not any("proxy-authorization" in hit.headers for hit in site.hits)

"""This computer's addresses on the local network, and a TLS certificate for them."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path

import ifaddr
import platformdirs
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from paragraph_py.errors import ParagraphError

# Wi-Fi is mostly in the first of these; the last is mostly containers and virtual machines.
LIKELY_NETWORKS = [IPv4Network(net) for net in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
# Apple's systems refuse a certificate that lasts more than 825 days.
LIFETIME = timedelta(days=800)
# Allows for a phone's clock being off, and for a server that is left running.
CLOCK_MARGIN = timedelta(days=7)


def lan_addresses() -> list[IPv4Address]:
    """Return this computer's addresses, the likeliest to be its Wi-Fi first."""
    found = {IPv4Address(ip.ip) for a in ifaddr.get_adapters() for ip in a.ips if ip.is_IPv4}
    addresses = [address for address in found if not (address.is_loopback or address.is_link_local)]
    if not addresses:
        raise ParagraphError(
            "--lan: this computer is on no network. Join the same Wi-Fi as the phone."
        )
    return sorted(addresses, key=lambda a: ([a not in net for net in LIKELY_NETWORKS], a))


def certificate_path() -> Path:
    return platformdirs.user_state_path("paragraph", appauthor=False) / "lan.pem"


def prepare_lan() -> tuple[list[IPv4Address], Path]:
    """Return this computer's addresses, and the file with a key and a certificate for them."""
    addresses, path = lan_addresses(), certificate_path()
    ensure_certificate(path, addresses)
    return addresses, path


def ensure_certificate(path: Path, addresses: Sequence[IPv4Address]) -> None:
    """Make `path` hold a key and a certificate for `addresses`, readable by its owner only.

    One that is still valid is kept, so that a phone has to accept it only once.
    """
    names = {
        x509.DNSName("localhost"),
        *map(x509.IPAddress, [IPv4Address("127.0.0.1"), *addresses]),
    }
    try:
        if not (path.exists() and _is_still_valid(path.read_bytes(), names)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            path.touch(mode=0o600, exist_ok=False)
            path.write_bytes(_make_self_signed(names))
        path.chmod(0o600)
    except OSError as error:
        raise ParagraphError(
            f"{path}: cannot keep the certificate there ({error.strerror}). Make its folder "
            "writable."
        ) from error


def _is_still_valid(pem: bytes, names: set[x509.GeneralName]) -> bool:
    """Return whether a PEM file is intact, covers `names`, and is not about to expire."""
    try:
        key = serialization.load_pem_private_key(pem, password=None)
        certificate = x509.load_pem_x509_certificate(pem)
    except ValueError:
        return False
    valid_names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return (
        names <= set(valid_names)
        and key.public_key() == certificate.public_key()
        and datetime.now(UTC) + CLOCK_MARGIN < certificate.not_valid_after_utc
    )


def _make_self_signed(names: set[x509.GeneralName]) -> bytes:
    """Return a new key and its certificate, which cannot sign another, as PEM."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "pARagraph")])
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - CLOCK_MARGIN)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    unencrypted = serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, unencrypted)
    return private + certificate.public_bytes(pem)

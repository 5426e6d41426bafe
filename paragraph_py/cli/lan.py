"""Where the servers listen, and what `--lan` prints to get a phone there."""

from collections.abc import Sequence
from ipaddress import IPv4Address

LOOPBACK, ALL_ADDRESSES = "127.0.0.1", "0.0.0.0"
CERTIFICATE_INSTRUCTIONS = """\
A phone's camera needs HTTPS, so this computer made its own certificate. Accept it on the phone:
  iPhone (Safari):   Show Details > visit this website > Visit Website
  Android (Chrome):  Advanced > Proceed
Anyone on this network can open the site. If the phone cannot, check this computer's firewall."""


def print_phone_instructions(addresses: Sequence[IPv4Address], port: int) -> None:
    """Print a QR code of the first address, and how to accept the certificate."""
    import segno

    urls = [f"https://{address}:{port}/" for address in addresses]
    segno.make_qr(urls[0]).terminal(compact=True)
    print(f"On a phone on the same Wi-Fi, scan the code or open {' or '.join(urls)}")
    print(CERTIFICATE_INSTRUCTIONS)

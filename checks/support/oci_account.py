"""A made-up OCI account with a throwaway key, laid out like ~/.oci."""

from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

COMPARTMENT = "ocid1.compartment.oc1..check"


def write_oci_folder(folder: Path, key_format: PrivateFormat = PrivateFormat.PKCS8) -> Path:
    """Gives the config file. Only the owner can read the folder, as Oracle's tools leave it."""
    folder.mkdir(mode=0o700)
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    key_file, config_file = folder / "key.pem", folder / "config"
    key_file.write_bytes(key.private_bytes(Encoding.PEM, key_format, NoEncryption()))
    config_file.write_text(
        "[DEFAULT]\n"
        "user=ocid1.user.oc1..check\n"
        "tenancy=ocid1.tenancy.oc1..check\n"
        f"fingerprint={':'.join(['ab'] * 16)}\n"
        f"key_file={key_file}\n"
        "region=us-chicago-1\n"
    )
    for file in (key_file, config_file):
        file.chmod(0o600)
    return config_file

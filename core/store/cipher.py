"""Encryption and keyed hashes, each under its own key drawn from the installation's one key."""

import hashlib
import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import ciphers
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from pii.core.errors import PiiError

_NONCE_BYTES = 12


class Cipher:
    def __init__(self, key: bytes) -> None:
        self._aead = AESGCM(hashlib.blake2b(key=key, person=b"pii seal", digest_size=32).digest())
        self._hasher = hashlib.blake2b(key=key, person=b"pii digest", digest_size=16)
        short_key = hashlib.blake2b(key=key, person=b"pii short", digest_size=32).digest()
        self._short = ciphers.Cipher(ciphers.algorithms.AES(short_key), ciphers.modes.ECB())

    def seal(self, plain: bytes, context: bytes = b"") -> bytes:
        """`context` ties the result to its place, so that two rows cannot be swapped."""
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._aead.encrypt(nonce, plain, context)

    def open(self, sealed: bytes, context: bytes = b"") -> bytes:
        try:
            return self._aead.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], context)
        except (InvalidTag, ValueError) as error:
            raise PiiError(
                "Stored data is damaged, or was written with another key.",
                "Put the data folder back from a backup, or start anew with `pii vault forget`.",
            ) from error

    def short_digests(self, items: list[bytes]) -> list[int]:
        """Keyed hashes of many items at once, by their first 16 bytes. Each is half an encrypted block."""
        blocks = self._short.encryptor().update(b"".join([item[:16].ljust(16) for item in items]))
        return memoryview(blocks).cast("q")[::2].tolist()

    def digest(self, *parts: str) -> bytes:
        hasher = self._hasher.copy()
        for part in parts:
            encoded = part.encode(errors="surrogatepass")
            hasher.update(len(encoded).to_bytes(8))
            hasher.update(encoded)
        return hasher.digest()

"""Choosing the key that was asked for among the blocks of a file."""

import contextlib
from collections.abc import Iterable

from asn1crypto import cms, csr, x509

from litecurve.errors import InvalidKeyError
from litecurve.keyfiles import bare, containers, der, encryption, pem
from litecurve.keyfiles.keys import Key, Request, foreign_algorithm, reporting_damage, two_readings
from litecurve.keyfiles.pem import Block


@reporting_damage("key file")
def read_key(blocks: list[Block], request: Request) -> Key:
    blocks = [inner for block in blocks for inner in _unpack(block, request)]
    private, public, certificates, requests = (
        [block for block in blocks if block.label.endswith(end)]
        for end in ("PRIVATE KEY", "PUBLIC KEY", "CERTIFICATE", "CERTIFICATE REQUEST")
    )
    leaves = _leaves(certificates)
    wanted = private if request.private else public + leaves + requests
    if not (others := private + public + leaves + requests):
        raise InvalidKeyError(f"the file holds {blocks[0].label}, but no key or certificate")
    if not pem.READABLE.fullmatch(label := (wanted or others)[0].label):
        raise foreign_algorithm(label)
    if not wanted:
        raise request.wrong_kind()
    if not request.private:
        if (count := len({_key_info(block) for block in wanted})) > 1:
            cure = "give a file with only the peer's key, certificate or chain"
            raise two_readings(f"of the file's {count} keys, the peer's", "the first", "another", cure)
        return _public(wanted[0], request)
    if any(block != wanted[0] for block in wanted):
        raise InvalidKeyError(f"the file holds {len(wanted)} keys; give a file with one")

    key = _private(wanted[0], blocks, request)
    own = Request(False, key.curve)
    claims = [_public(block, own) for block in public + requests]
    if len(leaves) == 1:
        with contextlib.suppress(InvalidKeyError):  # of another type, such as an RSA authority's
            claim = _public(leaves[0], own)
            # An authority's is the issuer's if the key has its own public half, or is on another curve.
            if not (
                x509.Certificate.load(leaves[0].body).ca
                and (key.public or claims or claim.curve != key.curve)
            ):
                claims.append(claim)
    return bare.with_public(key, *claims)


@reporting_damage("key file")
def from_der(values: Iterable[bytes]) -> list[Block]:
    """Files that were joined, and OpenSSL's trusted certificates, have several structures in a row."""
    return [Block(der.label_of(item), item) for data in values for item in der.split(data)]


def _unpack(block: Block, request: Request) -> list[Block]:
    if block.label == "PKCS12":
        if not request.private:
            raise InvalidKeyError("this is a PKCS#12 file; `openssl pkcs12 -nokeys` writes its certificate")
        return from_der(containers.from_pkcs12(der.split(block.body)[0], request))
    if block.label.startswith(("PKCS", "CMS")):
        message = cms.ContentInfo.load(der.split(block.body)[0])
        chain = message["content"]["certificates"] if message["content_type"].native == "signed_data" else []
        return [Block("CERTIFICATE", item.dump()) for item in chain or []] or [block]
    return [block]


def _leaves(blocks: list[Block]) -> list[Block]:
    """The certificates that issued no other, in any order; of those, an authority's only if all are."""
    ranks = {der.split(block.body)[0]: (False, False) for block in blocks}
    if len(ranks) > 1:
        chain = {body: x509.Certificate.load(body) for body in ranks}
        issuers = {item.issuer.dump() for item in chain.values() if item.issuer.dump() != item.subject.dump()}
        ranks = {body: (item.subject.dump() in issuers, bool(item.ca)) for body, item in chain.items()}
    best = min(ranks.values(), default=None)
    return [Block("CERTIFICATE", body) for body, rank in ranks.items() if rank == best]


def _public(block: Block, request: Request) -> Key:
    if block.label == pem.OWN_LABEL:
        return pem.read_own(block, request)
    return der.read_public(_key_info(block), request)


def _key_info(block: Block) -> bytes:
    match None if block.label == pem.OWN_LABEL else der.label_of(block.body):
        case "CERTIFICATE":
            return bytes(x509.Certificate.load(block.body).public_key.dump())
        case "CERTIFICATE REQUEST":
            content = csr.CertificationRequest.load(block.body)["certification_request_info"]
            return bytes(content["subject_pk_info"].dump())
    return block.body


def _private(block: Block, blocks: list[Block], request: Request) -> Key:
    if block.label.startswith("OPENSSH"):
        body = containers.from_ssh_private(block.body, request)
    elif "dek-info" in block.headers:
        body = encryption.decrypt_pem(block.headers["dek-info"], block.body, request.password)
    else:
        body = encryption.open_pkcs8(block.body, request.password)
    parameters = next((der.split(other.body)[0] for other in blocks if other.label == "EC PARAMETERS"), None)
    return der.read_private(body, request, parameters)

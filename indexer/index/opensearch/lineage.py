"""Each repository's lineage is one document. Writers add to it without a lock, as they do to commits."""

from base64 import b64decode, b64encode
from hashlib import sha256

from indexer.index.opensearch.connection import BackOff, Connection, Json
from indexer.index.opensearch.fetching import get_documents
from indexer.index.opensearch.mapping import PACKED
from indexer.index.opensearch.sending import write_if_unchanged
from indexer.lineage.update import with_evidence


def load_lineage(connection: Connection, repo: str) -> bytes:
    return _packed(*get_documents(connection, [_document_id(repo)]))


def send_evidence(connection: Connection, repo: str, lines: set[bytes]) -> str:
    """Says why, if the cluster refused it for good. Raises ClusterError."""
    back_off = BackOff()
    while True:
        (document,) = get_documents(connection, [_document_id(repo)])
        held = _packed(document)
        packed = with_evidence(held, lines)
        if packed == held:
            return ""
        error = write_if_unchanged(
            connection, _document_id(repo), document, {PACKED: b64encode(packed).decode()}
        )
        if not error:
            return ""
        if not error.may_pass:
            return f"the branches and tags of {repo[:100]} were not indexed, because {error}"
        back_off.wait(error)


def _document_id(repo: str) -> str:
    return f"lineage-{sha256(repo.encode()).hexdigest()[:32]}"


def _packed(document: Json | None) -> bytes:
    return b64decode(document["fields"][PACKED][0]) if document else b""

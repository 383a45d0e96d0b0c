"""From stored mail to the commits that an index takes in."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from indexer import limits
from indexer.copies import merge_all
from indexer.errors import MailNotUnderstood
from indexer.index.interface import NotUnderstood
from indexer.lineage.update import NewEvidence, add_evidence
from indexer.mail.dialects import MailContents, from_clone, parse_contents
from indexer.mail.digests import split_digest
from indexer.mail.message import parse_mail
from indexer.model import Commit, Parents, Provenance, Push
from indexer.sites.rendering import render_pages
from indexer.store.database import Arrival
from indexer.store.packing import ZstdError, unpack

# A push's summary and its commit mails arrive together, so most copies meet within this much mail.
_BATCH_BYTES = 4 * limits.MIB


def read_batches(
    arrivals: Iterable[Arrival], not_understood: NotUnderstood, evidence: NewEvidence
) -> Iterator[list[Commit]]:
    """The commits of a few megabytes of mail at a time, their copies merged. Adds to the last two."""
    batch: list[Commit] = []
    size = 0
    for arrival in arrivals:
        contents, why_not = read_arrival(arrival)
        batch += contents.commits
        add_evidence(evidence, contents.lineage)
        if why_not and arrival.is_first:
            not_understood.append((arrival.id, why_not))
        size += arrival.size
        if size > _BATCH_BYTES:
            yield merge_all(batch)
            batch, size = [], 0
    yield merge_all(batch)


def read_arrival(arrival: Arrival) -> tuple[MailContents, str]:
    """With the reason, if it was not understood. Of a digest, that may hold for a part."""
    commits: list[Commit] = []
    lineage: list[Push | Parents] = []
    reasons: list[str] = []
    with _noting_why(reasons):
        for raw in split_digest(unpack(arrival.packed)):
            with _noting_why(reasons):
                contents = _read_mail(raw, arrival)
                commits += contents.commits
                lineage += contents.lineage
    return MailContents(commits, lineage), next(iter(reasons), "")


@contextmanager
def _noting_why(reasons: list[str]) -> Iterator[None]:
    try:
        yield
    except MailNotUnderstood as error:
        reasons.append(str(error))
    except ZstdError:
        reasons.append('it is damaged in the store; run "dsearch verify"')
    except MemoryError:
        raise
    except Exception as error:  # one strange mail must never stop all later ones
        reasons.append(f"it broke the parser ({type(error).__name__})")


def _read_mail(raw: bytes, arrival: Arrival) -> MailContents:
    mail = parse_mail(raw)
    commits, lineage = parse_contents(mail._replace(list_name=arrival.list_name or mail.list_name))
    if arrival.url == from_clone.URL:
        commits = [commit._replace(provenance=Provenance.CLONE, arrival=arrival.id) for commit in commits]
        return MailContents(commits, lineage)
    commits = [commit._replace(url=arrival.url, arrival=arrival.id, is_unposted=False) for commit in commits]
    return MailContents(commits, [told for told in lineage if not told.is_from_clone])


def with_rendered_pages(commit: Commit) -> Commit:
    try:
        return render_pages(commit)
    except MemoryError:
        raise
    except Exception:  # comparing its pages as written hides nothing, and answers count such commits
        return commit._replace(noise_rules_failed=True)

"""An index that offers every commit for every query."""

from indexer.copies import merge_all
from indexer.index.interface import Field, Totals
from indexer.lineage.table import Lineage
from indexer.mail.dialects import parse_commits
from indexer.mail.message import parse_mail
from indexer.sites.rendering import render_pages


def commits_of(mails):
    return [
        render_pages(commit)
        for commit in merge_all([c for mail in mails for c in parse_commits(parse_mail(mail))])
    ]


class PlainScan:
    def __init__(self, mails):
        self.commits = sorted(commits_of(mails), key=lambda commit: commit.order, reverse=True)

    def candidates(self, *selections, excluding=(), oldest_first=False, prefilter=None):
        return iter([] if excluding else self.commits[:: -1 if oldest_first else 1])

    def vocabulary(self, field, containing="", whole=True):
        files = [file for commit in self.commits for file in commit.files]
        hashes = [commit.hash for commit in self.commits] + [
            b for f in files for b in (f.old_blob, f.new_blob)
        ]
        return {Field.PATH: {file.path for file in files}, Field.HASH: {h[:7] for h in hashes}}.get(
            field, set()
        )

    def terms_starting(self, field, start):
        return set()

    def paths_like(self, text):
        return self.vocabulary(Field.PATH)

    def spellings(self, field, term):
        return self.vocabulary(field) if field == Field.HASH else {term}

    def lineage(self, repo):
        return Lineage()

    def totals(self, selection):
        return Totals()

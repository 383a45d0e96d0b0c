"""What to crawl: the user's words, joined with what the store remembers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from crawler.errors import BadSource
from crawler.source_url import authorization, parse_source
from indexer.store.crawl_state import Source
from indexer.writer import Writer

DEFAULT_DELAY = 5.0
_MONTH = r"[0-9]{4}-(0[1-9]|1[0-2])"
_ARGUMENTS = {"source": ".+", "since": _MONTH, "until": _MONTH, "delay": r"[0-9]+(\.[0-9]+)?"}


class Options(NamedTuple):
    """`since` and `until` are months, as `2025-08`. None means not given."""

    since: str | None = None
    until: str | None = None
    delay: float | None = None


@dataclass(frozen=True)
class Job:
    source: Source
    remember: bool
    authorization: str | None = field(default=None, repr=False)
    options: Options = field(default_factory=Options)

    def __post_init__(self) -> None:
        since, until = self.source.since, self.source.until
        if self.remember and since and until and since > until:
            raise BadSource(
                f"{self.source.name}: no month is from {since} until {until}; give an earlier --since"
            )

    @property
    def delay(self) -> float:
        return DEFAULT_DELAY if self.source.delay is None else self.source.delay

    def for_list(self, source: Source, remembered: Mapping[str, Source]) -> Job:
        """The job of one of the lists that this job's source turned out to stand for."""
        return replace(self, source=_as_named(source, self.options, remembered))


def plan_jobs(texts: Sequence[str], options: Options, remembered: Mapping[str, Source]) -> list[Job]:
    """The named sources, whose options are then remembered; or all known ones, with options for this run."""
    if texts:
        jobs = [_named_job(text, options, remembered) for text in texts]
        return list({job.source.name: job for job in jobs}.values())
    if not remembered:
        raise BadSource('no source is remembered yet; name one, as in "dsearch crawl commits@tvm.apache.org"')
    return [Job(_with_options(source, options), remember=False) for source in remembered.values()]


def job_from_arguments(arguments: Mapping[str, str], remembered: Mapping[str, Source]) -> Job:
    """The job that `scrapy crawl` was given through `-a`."""
    if "source" not in arguments or not all(
        name in _ARGUMENTS and re.fullmatch(_ARGUMENTS[name], value) for name, value in arguments.items()
    ):
        raise BadSource(
            "give -a source=SOURCE, and if you wish since=YYYY-MM, until=YYYY-MM or delay=SECONDS"
        )
    delay = float(arguments["delay"]) if "delay" in arguments else None
    options = Options(arguments.get("since"), arguments.get("until"), delay)
    return _named_job(arguments["source"], options, remembered)


def _named_job(text: str, options: Options, remembered: Mapping[str, Source]) -> Job:
    source = _as_named(parse_source(text), options, remembered)
    return Job(source, remember=True, authorization=authorization(text), options=options)


def _as_named(source: Source, options: Options, remembered: Mapping[str, Source]) -> Source:
    # Naming a source again means "up to now", unless another end is given.
    return _with_options(remembered.get(source.name, source)._replace(until=None), options)


def _with_options(source: Source, options: Options) -> Source:
    return source._replace(
        since=options.since or source.since,
        until=options.until or source.until,
        delay=source.delay if options.delay is None else options.delay,
    )


def forget_source(writer: Writer, named: Source) -> list[str]:
    """Stop following a source, or all that `*@DOMAIN` stands for. Returns their names."""
    sources = writer.store.sources
    remembered = sources.remembered()
    names = [name for name, known in remembered.items() if _stands_for(named, known)]
    if not names:
        followed = ", ".join(remembered) or "none"
        raise BadSource(f"{named.name} is not a remembered source; those are: {followed}")
    for name in names:
        sources.forget(name)
    writer.store.commit()
    return names


def _stands_for(named: Source, known: Source) -> bool:
    return named.name == known.name or (named.base_url == known.base_url and named.covers(known.list_name))

<?xml version="1.0" encoding="utf-8"?>
{% set root = request.host_url.rstrip('/') %}
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ root }}{{ same_view() }}</id>
<title>{{ answer.query.text or 'Commits' }} · dsearch</title>
<subtitle>Searched {{ answer.coverage.span() }}. {{ answer.coverage.gaps() | join(' ') }}</subtitle>
{% if answer.rest %}<link rel="next" href="{{ root }}{{ link_to_rest(answer) }}"/>{% endif %}

<updated>{{ iso_time(entries[0][0].commit.date if entries else 0) }}</updated>
<link rel="self" href="{{ root }}{{ same_view() }}"/>
<link href="{{ root }}{{ same_view('/') }}"/>
{% for event, view in entries %}
<entry>
<id>{{ root }}{{ commit_link(event.commit) }}#{{ event.verdict | urlencode }}</id>
<title>{{ view.label }} {{ view.name }}: {{ event.commit.subject }}{{ commit_marks(event.commit) }}</title>
<updated>{{ iso_time(event.commit.date) }}</updated>
<author><name>{{ event.commit.author or event.commit.repo }}</name></author>
<link href="{{ root }}{{ commit_link(event.commit) }}"/>
<content type="text">{% for line in view.lines %}
{{ line.marker }} {{ line.text }}
{% endfor %}
{{ view.files }}
{{ view.caveat }}</content>
</entry>
{% endfor %}
</feed>

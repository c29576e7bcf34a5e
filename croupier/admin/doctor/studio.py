"""Whether the studio's bucket can be reached. Nothing is written to it."""

import asyncio
from collections.abc import Iterator

from croupier.admin.doctor.context import Context, Finding, fail, ok
from croupier.link.nats import NatsError
from croupier.studio.bucket import BUCKET, Bucket
from croupier.studio.settings import studio_options


def check(context: Context) -> Iterator[Finding]:
    if (options := studio_options(context.settings, context.folder)) is None:
        yield ok("There is none: this table's staff and blocks are its own.")
        return
    bucket = Bucket(options, context.folder.path, context.settings.table.id)
    try:
        exists = asyncio.run(bucket.exists())
    except NatsError as error:
        yield fail(f"{error} Start it, or mend [studio]: until then, nothing is shared.")
    else:
        found = "has the bucket" if exists else "answers. The first table will make the bucket"
        yield ok(f"NATS at {options.where} {found} {BUCKET}.")

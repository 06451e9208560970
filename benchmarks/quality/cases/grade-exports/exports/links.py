"""Signed bucket addresses for finished exports."""

from dataclasses import dataclass
from datetime import datetime, timedelta

DOWNLOAD_WINDOW = timedelta(hours=24)
ADDRESS_LIFETIME = timedelta(seconds=60)


class ExportGoneError(Exception):
    """The route answers 410."""


@dataclass(frozen=True)
class ReadyExport:
    id: int
    bucket: str
    object_name: str
    ready_at: datetime


def signed_address(storage, export: ReadyExport, now: datetime) -> str:
    if now >= export.ready_at + DOWNLOAD_WINDOW:
        raise ExportGoneError(export.id)
    return storage.generate_presigned_url(
        "get_object",
        Params={
            "Bucket": export.bucket,
            "Key": export.object_name,
            "ResponseContentType": "text/csv; charset=utf-8",
            "ResponseContentDisposition": f'attachment; filename="gradebook-{export.id}.csv"',
            "ResponseCacheControl": "no-store",
        },
        ExpiresIn=int(ADDRESS_LIFETIME.total_seconds()),
    )

"""An uploaded file lives for one request. The browser keeps the original, and sends it again when it is needed."""

import re
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

# In bytes. This is within every file system's limit.
_LONGEST_NAME = 200


@asynccontextmanager
async def saved(upload: UploadFile | str | None) -> AsyncIterator[Path | None]:
    """The upload in a private folder, which is removed at the end. It keeps its name, since reports show it."""
    if not isinstance(upload, UploadFile) or not upload.filename:
        yield None
        return
    with tempfile.TemporaryDirectory(prefix="evenhand-upload-") as folder:
        path = Path(folder, _plain_name(own_name(upload)))
        with path.open("wb") as copy:
            await run_in_threadpool(shutil.copyfileobj, upload.file, copy)
        yield path


def own_name(upload: UploadFile | str | None) -> str:
    """The name that the file has in the user's folder. A browser sends a quotation mark as %22."""
    sent = upload.filename if isinstance(upload, UploadFile) else None
    return re.split(r"[/\\]", sent or "")[-1].replace("%22", '"')


def _plain_name(own: str) -> str:
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", own)
    return name.encode()[-_LONGEST_NAME:].decode(errors="ignore").strip(". ") or "table"

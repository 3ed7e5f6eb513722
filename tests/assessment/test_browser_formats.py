"""What browsers record and play, whichever LMS frames them."""

import io

import av
import numpy as np
import pytest

from assessment.audio import RATE, decode
from speaking.transcoding import to_mp4

SECONDS = 2


@pytest.fixture
def chromium_take():
    """WebM that is written as it is recorded, so it cannot state its length."""
    file = io.BytesIO()
    tone = 0.3 * np.sin(np.arange(SECONDS * RATE, dtype=np.float32) * 0.1)
    with av.open(file, "w", "webm", options={"live": "1"}) as container:
        stream = container.add_stream("libopus", rate=48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone[None], format="flt", layout="mono")
        frame.rate = RATE
        container.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()


def test_a_webm_take_from_moodle_or_canvas_has_no_duration_and_is_measured(chromium_take):
    with av.open(io.BytesIO(chromium_take)) as container:
        assert container.duration is None
    assert len(decode(io.BytesIO(chromium_take))) / RATE == pytest.approx(SECONDS, abs=0.1)


def test_a_webm_take_is_played_in_moodle_or_canvas_as_aac_that_safari_knows(chromium_take):
    with av.open(io.BytesIO(to_mp4(decode(io.BytesIO(chromium_take))))) as copy:
        assert ("mp4" in copy.format.name, copy.streams.audio[0].cctx.codec.name) == (True, "aac")
        assert copy.duration / av.time_base == pytest.approx(SECONDS, abs=0.2)

"""Copies of a teacher's pictures and clips that every iPad shows, small enough for a class.

Each is decoded and written anew, so it holds nothing of the upload but its picture and sound: no
script, and no note of where a photo was taken. Both functions raise `Unusable`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import IO, Any

import av
import av.filter

from assessment.audio import open_container
from assessment.results import Reason, Unusable
from speaking.limits import MAX_CLIP_SECONDS
from speaking.models import Media

PICTURE_FORMATS = "jpeg_pipe,png_pipe,webp_pipe,gif,gif_pipe,apng"
PICTURE_SIDE = 1280
VIDEO_SIDE = 960
MAX_PIXELS = 64_000_000
FRAMES_PER_SECOND = 30
SAMPLE_RATE = 44_100
BITS_PER_SECOND = 80_000
_MILLISECOND = Fraction(1, 1000)
_TURNS: dict[int, list[tuple[str, ...]]] = {
    90: [("transpose", "cclock")],
    180: [("hflip",), ("vflip",)],
    270: [("transpose", "clock")],
}


@dataclass(frozen=True, slots=True)
class Copy:
    path: Path
    kind: Media.Kind
    content_type: str
    duration_s: float = 0


def picture(upload: IO[bytes], folder: Path) -> Copy:
    """A drawing stays a PNG, for its sharp edges and transparency. A GIF keeps its first frame."""
    options = {"format_whitelist": PICTURE_FORMATS, "max_pixels": str(MAX_PIXELS)}
    with _reading(), av.open(upload, "r", options=options) as source:
        stream = source.streams.video[0]
        stream.cctx.options = {"max_pixels": str(MAX_PIXELS), "err_detect": "explode"}
        frame = next(source.decode(stream))
        is_photo = stream.cctx.name == "mjpeg" or frame.format.name == "yuv420p"
        codec, pixels, name = ("mjpeg", "yuvj420p", "jpeg") if is_photo else ("png", "rgba", "png")
        graph = _upright(frame, PICTURE_SIDE, pixels)
        frame = _through(graph, frame)
        encoder: Any = av.CodecContext.create(codec, "w")
        encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, pixels
        encoder.time_base, encoder.options = _MILLISECOND, {"qmin": "3", "qmax": "3"}
        packets = encoder.encode(frame) + encoder.encode(None)
    path = folder / f"copy.{name}"
    path.write_bytes(b"".join(map(bytes, packets)))
    return Copy(path, Media.Kind.PICTURE, f"image/{name}")


def clip(upload: IO[bytes], folder: Path) -> Copy:
    """H.264 and AAC in MP4, with the index at the front."""
    path = folder / "copy.mp4"
    with _reading():
        with open_container(upload) as source:
            first = _first_frame(source)
        with (
            open_container(upload) as source,
            av.open(str(path), "w", options={"movflags": "+faststart"}) as copy,
        ):
            if (source.duration or 0) / av.time_base > MAX_CLIP_SECONDS + 1:
                raise Unusable(Reason.TOO_LONG)
            writers: dict[Any, _Video | _Sound] = {}
            if first:
                writers[_video_of(source)] = _Video(copy, first)
            if sound := source.streams.best("audio"):
                writers[sound] = _Sound(copy)
            start_s = (source.start_time or 0) / av.time_base
            for packet in source.demux(*writers) if writers else ():
                for frame in _frames_of(packet):
                    # Headers lie, and a browser's recording has no duration at all.
                    if writers[packet.stream].write(frame, start_s) > MAX_CLIP_SECONDS + 1:
                        raise Unusable(Reason.TOO_LONG)
            for writer in writers.values():
                copy.mux(writer.stream.encode(None))
    duration_s = max((writer.written_s for writer in writers.values()), default=0)
    if not duration_s:
        raise Unusable(Reason.UNREADABLE)
    if first:
        return Copy(path, Media.Kind.VIDEO, "video/mp4", duration_s)
    return Copy(path, Media.Kind.AUDIO, "audio/mp4", duration_s)


class _Video:
    def __init__(self, copy: Any, first: av.VideoFrame) -> None:
        self.copy, self.written_s = copy, 0.0
        self.graph = _upright(first, VIDEO_SIDE, "yuv420p")
        shown = _through(self.graph, first)
        options = {"preset": "veryfast", "crf": "26", "profile": "main", "threads": "1"}
        self.stream = copy.add_stream("libx264", rate=FRAMES_PER_SECOND, options=options)
        self.stream.cctx.width, self.stream.cctx.height = shown.width, shown.height
        self.stream.cctx.time_base = _MILLISECOND

    def write(self, frame: Any, start_s: float) -> float:
        at_s = self.written_s if frame.time is None else frame.time - start_s
        # A little early is on time. More than that is a frame of a faster camera, and is dropped.
        if at_s > self.written_s - 0.3 / FRAMES_PER_SECOND:
            shown = _through(self.graph, frame)
            shown.pts, shown.time_base = round(at_s * 1000), _MILLISECOND
            shown.pict_type = av.video.frame.PictureType.NONE
            self.copy.mux(self.stream.encode(shown))
            self.written_s = at_s + 1 / FRAMES_PER_SECOND
        return self.written_s


class _Sound:
    def __init__(self, copy: Any) -> None:
        self.copy, self.samples = copy, 0
        self.stream = copy.add_stream("aac", rate=SAMPLE_RATE, layout="mono")
        self.stream.cctx.bit_rate = BITS_PER_SECOND
        self.resampler = av.AudioResampler("fltp", "mono", SAMPLE_RATE)

    @property
    def written_s(self) -> float:
        return self.samples / SAMPLE_RATE

    def write(self, frame: Any, start_s: float) -> float:
        for block in self.resampler.resample(frame):
            block.pts, block.time_base = self.samples, Fraction(1, SAMPLE_RATE)
            self.samples += block.samples
            self.copy.mux(self.stream.encode(block))
        return self.written_s


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (av.FFmpegError, ValueError, IndexError, StopIteration) as error:
        raise Unusable(Reason.UNREADABLE) from error


def _frames_of(packet: av.Packet) -> list[Any]:
    """Players skip a bad packet, such as the tag at the end of an MP3, so teachers never know."""
    try:
        return packet.decode()
    except av.InvalidDataError:
        return []


def _video_of(source: av.container.InputContainer) -> av.VideoStream | None:
    """A song's cover is a video stream too, of one picture."""
    cover = av.stream.Disposition.attached_pic
    stream = next((s for s in source.streams.video if not s.disposition & cover), None)
    if stream is not None:
        if stream.cctx is None:
            raise Unusable(Reason.UNREADABLE)
        stream.cctx.options = {"max_pixels": str(MAX_PIXELS)}
    return stream


def _first_frame(source: av.container.InputContainer) -> av.VideoFrame | None:
    stream = _video_of(source)
    return None if stream is None else next(source.decode(stream))


def _upright(first: av.VideoFrame, side: int, pixels: str) -> av.filter.Graph:
    """Scale to at most `side`, and turn what a phone has stored lying down."""
    shrink = min(1, side / max(first.width, first.height))
    width, height = (max(2, round(size * shrink / 2) * 2) for size in (first.width, first.height))
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_buffer(
            width=first.width, height=first.height, format=first.format, time_base=_MILLISECOND
        ),
        graph.add("scale", f"{width}:{height}"),
        graph.add("format", pixels),
        *(graph.add(*turn) for turn in _TURNS.get(round(first.rotation) % 360, ())),
        # Side data holds a photo's EXIF, and would have the copy turned once more.
        graph.add("sidedata", "mode=delete"),
        graph.add("buffersink"),
    ).configure()
    return graph


def _through(graph: av.filter.Graph, frame: av.VideoFrame) -> av.VideoFrame:
    graph.vpush(frame)
    return graph.vpull()

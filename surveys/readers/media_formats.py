"""Tells by its content what a media file is, and makes an image fit to be served."""

import io
import re
from typing import NamedTuple

from PIL import Image, ImageOps, UnidentifiedImageError

from blindtaste.core.errors import Refusal, shortened
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals

IMAGE_FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "AVIF"]
MOST_PIXELS = 50_000_000
LONGEST_SIDE = 800
JPEG_QUALITY = 85
ERRORS_OF_A_DAMAGED_IMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError)

# By how a file starts. A container that may hold video counts as that until its tracks are seen.
SIGNATURES = {
    "audio/wav": rb"RIFF....WAVE",
    "audio/mpeg": rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    "audio/aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "audio/flac": rb"fLaC",
    "video/ogg": rb"OggS\x00.{,200}(\x80theora|fishead)",
    "audio/ogg": rb"OggS\x00",
    "audio/mp4": rb"....ftypM4[AB] ",
    "video/mp4": rb"....ftyp(iso.|mp4.|avc1|M4V.|dash|qt  |MSNV|XAVC|mmp4)",
    "video/webm": rb"\x1a\x45\xdf\xa3.{,60}webm",
}
# What announces a track of sound, and one of pictures.
TRACKS = {
    "video/mp4": (rb"hdlr\x00{8}soun", rb"hdlr.{8}vide"),
    "video/webm": (rb"\x86.A_(OPUS|VORBIS)", rb"\x86.V_(VP|AV1|MPEG)"),
}


class Media(NamedTuple):
    content_type: str
    content: bytes
    pixels: int = 0  # of an image, before it was scaled


def checked_media(name: str, content: bytes) -> Media:
    for content_type, signature in SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            return Media(by_its_tracks(content_type, content), content)
    cause = _(
        "it is no image (JPEG, PNG, GIF, WebP, AVIF), audio (MP3, WAV, Ogg, M4A, AAC, FLAC) or "
        "video (MP4, WebM)"
    )
    return scaled_image(name, content, cause)


def checked_image(name: str, content: bytes) -> Media:
    return scaled_image(name, content, _("it is no JPEG, PNG, GIF, WebP or AVIF image"))


def by_its_tracks(content_type: str, content: bytes) -> str:
    if content_type not in TRACKS:
        return content_type
    has_sound, has_pictures = (re.search(mark, content, re.DOTALL) for mark in TRACKS[content_type])
    is_audio = has_sound and not has_pictures
    return content_type.replace("video", "audio") if is_audio else content_type


def scaled_image(name: str, content: bytes, cause_if_none: str) -> Media:
    try:
        with Image.open(io.BytesIO(content), formats=IMAGE_FORMATS) as image:
            pixels = image.width * image.height
            if pixels > MOST_PIXELS:
                raise too_many_pixels(name)
            return encoded(scaled(image))._replace(pixels=pixels)
    except UnidentifiedImageError:
        raise refusals.unreadable(name, cause_if_none) from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_many_pixels(name) from None
    except ERRORS_OF_A_DAMAGED_IMAGE as error:
        raise refusals.unreadable(name, error) from None


def too_many_pixels(name: str) -> Refusal:
    text = _("%(file)s is larger than the limit of 50 million pixels.")
    return Refusal(text % {"file": shortened(name)})


def scaled(image: Image.Image) -> Image.Image:
    """Upright, and never enlarged. Of an animation it keeps the first frame."""
    box = (LONGEST_SIDE, LONGEST_SIDE)
    image.draft("RGB", box)  # a large JPEG is then decoded at a fraction of its size
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "I;16":  # converting would cut its greys off at 255
        image = image.point(lambda grey: grey / 256)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail(box)
    return image


def encoded(image: Image.Image) -> Media:
    """Only its pixels: a comment or a camera's notes could name an algorithm or a person."""
    image.info.clear()
    content = io.BytesIO()
    if image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255):
        image.save(content, "PNG")
        return Media("image/png", content.getvalue())
    image.convert("RGB").save(content, "JPEG", quality=JPEG_QUALITY, optimize=True)
    return Media("image/jpeg", content.getvalue())

"""Media from a folder, a zip or an upload, up to the bytes that a browser gets."""

import io
import stat
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from PIL import Image

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, Piece
from blindtaste.core.storage.staged import store_upload
from blindtaste.core.tables import limits
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.sources import Source
from surveys.building import copying, deleting, readiness
from surveys.design.blueprint import Blueprint
from surveys.importing import staging
from surveys.importing.studyfile import uploaded
from surveys.importing.studyfile.loading import load_study
from surveys.models import MediaFile, Study
from surveys.models.media import PIECE_BYTES
from surveys.readers import media
from surveys.readers.media_formats import checked_media
from surveys.taking import item_cards
from tests.support.admin import read_files, upload
from tests.support.media import picture, sound, zipped
from tests.support.studies import write_study
from tests.support.visitor import Visitor

LONG_SOUND = sound(3 * PIECE_BYTES)


def with_media(files, **content):
    more = content.pop("tables", {})
    return {
        "people": 0,
        "arms": 2,
        "media": "m.zip",
        "files": {"m.zip": zipped(files), **more},
        **content,
    }


def card_of(study, key="100"):
    blueprint = Blueprint(study)
    return item_cards.cards_of_items(blueprint, item_cards.items_by_key(blueprint, [key]).values())[
        key
    ]


def name_at(address):
    return MediaFile.objects.get(token=address.removeprefix("/m/")).name


def catalogue_with(column, cells):
    rows = [f"{key},Title {key},{cells.get(key, '')}\n" for key in range(100, 300)]
    return {"items.csv": "".join([f"item_id,title,{column}\n", *rows])}


@pytest.fixture
def clip(studies):
    return card_of(studies.draft(**with_media({"1.wav": sound(), "100.wav": LONG_SOUND}))).audio


def test_a_participant_gets_an_items_files_under_names_that_say_nothing(studies, client):
    files = {f"secret/{key}.png": picture() for key in [100, 200]}
    page = Visitor(studies.links(studies.open(**with_media(files)))[0]).submit()
    (address,) = [file.address for file in MediaFile.objects.all() if file.address in page.html]
    assert "secret" not in page.html
    response = client.get(address)
    assert Image.open(io.BytesIO(response.getvalue())).size == (30, 45)
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "immutable" in response["Cache-Control"]
    assert not response.cookies


@pytest.mark.parametrize(
    ("cell", "found"),
    [("a/x.png", "top/a/x.png"), ("B\\X.PNG", "top/b/x.png"), ("posters/y.png", "y.png")],
)
def test_a_cell_finds_its_file_by_the_end_of_its_path(studies, cell, found):
    files = dict.fromkeys(["top/a/x.png", "top/b/x.png", "y.png"], picture())
    study = studies.draft(**with_media(files, tables=catalogue_with("image", {100: cell})))
    assert name_at(card_of(study).image) == found


def test_an_id_names_no_file_where_the_catalogue_does(studies):
    tables = catalogue_with("image", {101: "100.png"})
    assert card_of(studies.draft(**with_media({"100.png": picture()}, tables=tables))).image == ""


def test_a_folder_is_read_without_its_links(studies):
    clips = studies.folder / "media" / "clips"
    clips.mkdir(parents=True)
    (clips / "100.wav").write_bytes(sound())
    (clips / "101.wav").symlink_to(clips / "100.wav")
    (clips / "loop").symlink_to(clips)
    study = studies.draft(people=0, media="media", patterns={"audio": "clips/{item_id}.wav"})
    assert name_at(card_of(study).audio) == MediaFile.objects.get().name == "clips/100.wav"


@pytest.mark.parametrize("entry", ["media", "m.zip"])
def test_a_study_zip_brings_its_media(studies, entry):
    write_study(studies.folder, people=0, media=entry, logo="logo.png")
    files = {path.name: path.read_bytes() for path in studies.folder.iterdir()}
    files |= {
        "media/100.wav": sound(),
        "m.zip": zipped({"100.wav": sound()}),
        "logo.png": picture(),
    }
    path = studies.folder / "study.zip"
    path.write_bytes(zipped({f"top/{name}": data for name, data in files.items()}))
    study = load_study(path)
    assert name_at(card_of(study).audio) == "100.wav"
    assert name_at(item_cards.logo_address(Blueprint(study))) == "logo.jpeg"


def test_a_download_brings_media_and_logo_back(studies, client):
    files = {"clips/100.wav": LONG_SOUND, "100.png": picture()}
    study = studies.draft(**with_media(files, logo="l.png", tables={"l.png": picture()}))
    again = studies.reload(study)
    assert client.get(card_of(again).audio).getvalue() == LONG_SOUND
    assert card_of(again).image
    assert item_cards.logo_address(Blueprint(again))


def test_copies_share_the_media_and_the_last_study_takes_them_along(
    studies, django_capture_on_commit_callbacks
):
    study = studies.draft(**with_media({"100.png": picture()}))
    copy = copying.copy(study, None)
    address = card_of(study).image
    with django_capture_on_commit_callbacks(execute=True):
        deleting.delete(study)
    assert card_of(copy).image == address
    with django_capture_on_commit_callbacks(execute=True):
        deleting.delete(copy)
    assert not MediaFile.objects.exists()
    assert not Piece.objects.exists()


def test_uploads_add_up_and_the_later_file_of_a_name_wins(studies, owner, as_owner):
    study = studies.draft(owner, people=0)
    url = f"{study.get_absolute_url()}files/media/"
    first, second = studies.folder / "100.wav", studies.folder / "101.wav"
    first.write_bytes(sound(10))
    second.write_bytes(sound(20))
    form = read_files(as_owner, url, first, second)
    form.send()
    form.send()
    first.write_bytes(sound(30))
    upload(as_owner, url, first)
    contents = [as_owner.get(card_of(study, key).audio).getvalue() for key in ["100", "101"]]
    assert contents == [sound(30), sound(20)]
    assert not Dataset.objects.filter(kind="upload").exists()


def test_a_refused_upload_is_named_and_leaves_nothing(studies, owner, as_owner):
    url = f"{studies.draft(owner, people=0).get_absolute_url()}files/media/"
    file = io.BytesIO(zipped({"a.wav": LONG_SOUND, "b.png": "<svg onload='alert(1)'/>"}))
    file.name = "m.zip"
    assert "b.png" in as_owner.post(url, {"files": [file]}).text
    assert not Dataset.objects.filter(kind__in=["upload", "media"]).exists()


def test_media_added_to_an_open_study_serve_only_items_added_since(studies):
    study = studies.open(people=0)
    (studies.folder / "more.csv").write_text("item_id,title\n900,New\n")
    (studies.folder / "m.zip").write_bytes(zipped({"100.png": picture(), "900.png": picture()}))
    studies.command("add_file", study.slug, "catalogue", studies.folder / "more.csv")
    studies.command("add_file", study.slug, "media", studies.folder / "m.zip")
    study = Study.objects.get()
    assert card_of(study).image == ""
    assert name_at(card_of(study, "900").image) == "900.png"


def test_an_open_study_keeps_its_logo(studies):
    (studies.folder / "l.png").write_bytes(picture())
    with pytest.raises(CommandError, match="frozen"):
        studies.command("add_file", studies.open(people=0).slug, "logo", studies.folder / "l.png")
    assert not MediaFile.objects.exists()


@pytest.mark.parametrize(
    ("asked", "part"),
    [("0-1", slice(0, 2)), ("262000-600000", slice(262000, 600001)), ("-9", slice(-9, None))],
)
def test_a_range_gets_its_bytes(clip, client, asked, part):
    response = client.get(clip, headers={"Range": f"bytes={asked}"})
    first, end, _step = part.indices(len(LONG_SOUND))
    assert (response.status_code, response.getvalue()) == (206, LONG_SOUND[part])
    assert response["Content-Range"] == f"bytes {first}-{end - 1}/{len(LONG_SOUND)}"


def test_a_range_reads_only_its_piece(clip, client, django_assert_num_queries):
    with django_assert_num_queries(2):
        client.get(clip, headers={"Range": "bytes=300000-300100"}).getvalue()


def test_other_requests_get_their_status(clip, client):
    etag = client.head(clip)["ETag"]
    assert client.get(clip, headers={"If-None-Match": etag}).status_code == 304
    assert client.get(clip, headers={"Range": "bytes=99999999-"}).status_code == 416
    assert client.get(clip, headers={"Range": "bytes=0-1", "If-Range": '"x"'}).status_code == 200
    assert client.get("/m/" + "0" * 32).status_code == 404


def test_an_image_is_upright_scaled_and_bare():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "alpha-mf"})
    content = checked_media(
        "a", picture((2000, 1000), kind="JPEG", exif=exif, comment="alpha-mf")
    ).content
    assert Image.open(io.BytesIO(content)).size == (400, 800)
    assert b"alpha-mf" not in content


@pytest.mark.parametrize(
    ("content", "content_type"),
    [
        (picture(mode="RGBA", colour=(0, 0, 0, 0), kind="WEBP"), "image/png"),
        (picture(mode="I;16", colour=30000), "image/jpeg"),
        (picture(kind="GIF"), "image/jpeg"),
        (b"ID3\x04\0\0", "audio/mpeg"),
        (b"OggS\0\2" + bytes(22) + b"OpusHead", "audio/ogg"),
        (b"\0\0\0\x18ftypisom hdlr" + bytes(8) + b"soun", "audio/mp4"),
        (b"\0\0\0\x18ftypisom hdlr" + bytes(8) + b"vide", "video/mp4"),
        (b"\x1a\x45\xdf\xa3\x42\x82\x84webm \x86\x85V_VP9 \x86\x86A_OPUS", "video/webm"),
    ],
    ids=range(8),
)
def test_the_content_tells_the_type(content, content_type):
    assert checked_media("a.mp3", content).content_type == content_type


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.mp3": "<html><script>"}, "a.mp3.* no image"),
        ({"a.png": picture((300, 300))[:-60]}, "a.png.*truncated"),
        ({"a.png": picture((8000, 8000), 0, mode="1")}, "50 million pixels"),
        ({"a.svg": "<svg/>"}, "no images, audio or video.*a.svg"),
        ({"../a.png": picture()}, "leads out"),
        ({"a.wav": bytes(2**20 + 1)}, "a.wav is larger"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_by_name(files, message, monkeypatch):
    monkeypatch.setattr(media, "MAX_FILE_BYTES", 2**20)
    account = Account("m.zip")
    entries = media.entries_of(Source("m.zip", zipped(files)))
    with pytest.raises(Refusal, match=message):
        list(media.read_media(media.media_among(entries, account), account))


def test_links_and_hidden_files_in_a_zip_are_passed_over():
    link = zipfile.ZipInfo("link.png")
    link.external_attr = stat.S_IFLNK << 16
    source = Source("m.zip", zipped({link: "a.png", "__MACOSX/._a.png": "", "a.png": picture()}))
    assert [entry.name for entry in media.media_among(media.entries_of(source), Account())] == [
        "a.png"
    ]


def test_a_zip_that_understates_a_size_is_read_no_further():
    archive = zipfile.ZipFile(io.BytesIO(zipped({"a.wav": LONG_SOUND})))
    archive.getinfo("a.wav").file_size = 100
    (entry,) = media.entries_in_zip(archive)
    with pytest.raises(Refusal, match="CRC"):
        entry.read()


def test_a_name_that_fits_two_folders_finds_no_file(studies):
    files = dict.fromkeys(["a/x.png", "b/x.png"], picture())
    study = studies.draft(**with_media(files, tables=catalogue_with("image", {100: "x.png"})))
    assert card_of(study).image == ""


def test_a_study_file_that_is_uploaded_with_loose_media_takes_them(studies, owner):
    write_study(studies.folder, people=0, media="clips", files={"100.wav": sound()})
    uploads = [store_upload(Source.from_path(path)).pk for path in studies.folder.iterdir()]
    staged = uploaded.stage(uploads, owner)
    assert MediaFile.objects.get(dataset__in=staged.datasets).name == "100.wav"


def test_among_uploads_a_zip_stands_for_the_folder_and_the_logo_does_not(studies, owner):
    files = {"m.zip": zipped({"100.wav": sound()}), "logo.png": picture()}
    write_study(studies.folder, people=0, media="media", logo="logo.png", files=files)
    uploads = [store_upload(Source.from_path(path)).pk for path in studies.folder.iterdir()]
    uploaded.stage(uploads, owner)
    assert MediaFile.objects.get(dataset__kind="media").name == "100.wav"


def test_a_rehearsal_shares_the_media(studies):
    study = studies.draft(**with_media({"100.png": picture()}))
    studies.command("simulate", study.slug, "--people", 4)
    assert card_of(Study.objects.get(rehearsal_of=study)).image == card_of(study).image != ""


def test_too_many_files_in_one_upload_are_sent_to_a_zip(studies, owner, as_owner):
    url = f"{studies.draft(owner, people=0).get_absolute_url()}files/media/"
    files = [SimpleUploadedFile(f"{number}.wav", b"x") for number in range(101)]
    page = as_owner.post(url, {"files": files})
    assert page.status_code == 400
    assert "in a zip" in page.text


def test_uploads_past_the_limit_together_are_refused_unread(db, monkeypatch):
    uploads = [store_upload(Source(f"{number}.zip", bytes(60))).pk for number in range(2)]
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(Refusal, match="limit"):
        staging.stage("media", uploads, [], None, "", [])


def test_listing_stops_once_the_media_are_past_the_limit():
    entries = (media.Entry(f"{number}.wav", media.MAX_FILE_BYTES, bytes) for number in range(50))
    with pytest.raises(Refusal, match="limit"):
        media.media_among(entries, Account("media"))
    assert next(entries).name == "11.wav"


def test_a_download_has_the_file_that_replaced_one_of_another_format(studies):
    study = studies.draft(**with_media({"100.gif": picture(), "101.gif": picture()}))
    (studies.folder / "100.png").write_bytes(picture())
    studies.command("add_file", study.slug, "media", studies.folder / "100.png")
    again = studies.reload(study)
    assert [name_at(card_of(again, key).image) for key in ["100", "101"]] == ["100.png", "101.gif"]


def hand_in(studies, study, kind, name, content):
    (studies.folder / name).write_bytes(content)
    studies.command("add_file", study.slug, kind, studies.folder / name)
    study.refresh_from_db()


@pytest.mark.parametrize("folder", ["posters", "media/posters"])
def test_a_lone_file_replaces_the_one_that_a_cell_found(studies, folder):
    tables = catalogue_with("image", {100: "posters/a.png"})
    study = studies.draft(**with_media({f"{folder}/a.png": picture()}, tables=tables))
    hand_in(studies, study, "media", "a.png", picture())
    assert [name_at(card_of(each).image) for each in [study, studies.reload(study)]] == [
        "a.png"
    ] * 2


def test_a_late_file_replaces_none_in_a_download_either(studies):
    study = studies.open(**with_media({"100.png": picture()}))
    hand_in(studies, study, "media", "100.gif", picture())
    assert name_at(card_of(studies.reload(study)).image) == "100.png"


def test_a_late_catalogue_with_images_leaves_the_others_theirs(studies):
    study = studies.open(**with_media({"100.png": picture()}))
    late = b"item_id,title,image\n3,Three,https://example.org/3.jpg\n"
    hand_in(studies, study, "catalogue", "more.csv", late)
    assert name_at(card_of(study).image) == "100.png"


def test_a_late_image_gives_a_running_list_no_covers(studies):
    study = studies.open(**with_media({"100.wav": sound(100)}))
    hand_in(studies, study, "media", "3.png", picture())
    assert not Blueprint(study).pictured


def test_an_id_that_two_folders_have_finds_neither(studies):
    study = studies.draft(**with_media({"back/100.png": picture(), "front/100.png": picture()}))
    assert card_of(study).image == ""
    assert "several folders have one: 100" in readiness.warnings_in_files(Blueprint(study))[0]

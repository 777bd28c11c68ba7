"""Makes the files of this folder from ../photos/coffee.png. Needs ImageMagick 6, exiftool, tiffcp, cjpeg and libwebp's tools.

    python3 make.py SRGB.icc
"""
import itertools
import pathlib
import shlex
import struct
import subprocess
import sys
import tempfile
import zlib

HERE = pathlib.Path(__file__).resolve().parent
SRGB = pathlib.Path(sys.argv[1]).resolve()
scratch = tempfile.TemporaryDirectory()
WORK = pathlib.Path(scratch.name)


def run(line):
    subprocess.run(shlex.split(line), cwd=WORK, check=True, stdout=subprocess.DEVNULL)


def fixed(*values):
    return b"".join(struct.pack(">i", round(v * 65536)) for v in values)


def profile(name, kind, tags):
    d50 = fixed(0.9642, 1, 0.8249)
    text = name.encode() + b"\0"
    tags = {
        "desc": b"desc\0\0\0\0" + struct.pack(">I", len(text)) + text + bytes(78),
        "cprt": b"text\0\0\0\0CC0\0",
        "wtpt": b"XYZ \0\0\0\0" + d50,
        **tags,
    }
    table, body = struct.pack(">I", len(tags)), b""
    for signature, data in tags.items():
        table += signature.encode() + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI12s12x4s28x", 128 + len(table) + len(body), 0x2100000, kind, b"acsp") + d50
    (WORK / name).write_bytes(header.ljust(128, b"\0") + table + body)


def curve(gamma):
    return b"curv\0\0\0\0" + struct.pack(">IH", 1, round(gamma * 256))


def lab_of_inks(c, m, y, k):
    paper = 1 - 0.9 * k
    lightness = paper * (1 - 0.38 * c) * (1 - 0.48 * m) * (1 - 0.08 * y)
    return [round(255 * lightness), round(128 + paper * (60 * m - 35 * c)), round(128 + paper * (75 * y - 45 * c))]


wide = {"r": (0.7977, 0.2880, 0), "g": (0.1352, 0.7119, 0), "b": (0.0313, 0.0001, 0.8249)}
profile("wide.icc", b"mntrRGB XYZ ", {
    **{c + "XYZ": b"XYZ \0\0\0\0" + fixed(*xyz) for c, xyz in wide.items()},
    **{c + "TRC": curve(1.8) for c in wide}})
profile("grey.icc", b"mntrGRAYXYZ ", {"kTRC": curve(1.4)})
grid = bytes(v for inks in itertools.product((0, 1), repeat=4) for v in lab_of_inks(*inks))
paler = bytes(max(v, 90) if i % 3 == 0 else v for i, v in enumerate(grid))  # so that the intent matters
profile("inks.icc", b"prtrCMYKLab ", {
    signature: b"mft1\0\0\0\0\4\3\2\0" + fixed(1, 0, 0, 0, 1, 0, 0, 0, 1) + bytes(range(256)) * 4 + table
    + bytes(range(256)) * 3 for signature, table in (("A2B0", grid), ("A2B1", paler))})

run(f"convert {HERE}/../photos/coffee.png -resize 36x24 -strip -depth 8 rgb.ppm")
run("convert rgb.ppm -colorspace Gray -depth 8 grey.pgm")
run("convert rgb.ppm ( -size 24x36 gradient: -rotate 90 -depth 8 ) -alpha off -compose CopyOpacity -composite rgba.miff")
run("convert rgb.ppm -resize 50% thumbnail.jpg")
PLAIN = "-define png:exclude-chunks=date,bKGD,gAMA,cHRM,tIME,tEXt,zTXt"
JPEG = "-quality 92"
NOTES = "-Artist=Someone -GPSLatitude=48.8577 -GPSLatitudeRef=N -XMP-dc:Title=Coffee"
STORED = ["", "-flop", "-rotate 180", "-flip", "-transpose", "-rotate 270", "-transverse", "-rotate 90"]
made = []


def convert(name, arguments, prefix=""):
    run(f"convert {arguments} {PLAIN} {prefix}{name}")
    made.append(name)


def tag(name, tags):
    run(f"exiftool -q -m -n -overwrite_original {tags} {name}")


def webp(name, source, options):
    run(f"cwebp -quiet -metadata all -exact {options} {source} -o {name}")
    made.append(name)


def edit(name, change):
    (WORK / name).write_bytes(change((WORK / name).read_bytes()))


def with_chunks(name, *chunks):
    extra = b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    edit(name, lambda png: png[:33] + extra + png[33:])


def multi_picture(name, first_type, second_type):
    index = b"MPF\0MM\0*\0\0\0\x08\0\1" + struct.pack(">HHIII", 0xB002, 7, 32, 26, 0)
    index += struct.pack(">I12xI12x", first_type, second_type)
    segment = b"\xff\xe2" + struct.pack(">H", len(index) + 2) + index
    edit(name, lambda jpeg: jpeg[:20] + segment + jpeg[20:] + (WORK / "thumbnail.jpg").read_bytes())


for code, turn in enumerate(STORED, 1):
    convert(f"orientation{code}.jpg", f"rgb.ppm {turn} {JPEG}")
    tag(f"orientation{code}.jpg", f"-Orientation={code}")
convert("camera.jpg", f"rgb.ppm -rotate 270 {JPEG} -profile wide.icc")
tag("camera.jpg", f"-EXIF:Orientation=6 -XMP-tiff:Orientation=6 -ExifImageWidth=24 -ExifImageHeight=36 {NOTES}"
    " -ThumbnailImage<=thumbnail.jpg")
convert("phone.jpg", f"rgb.ppm {JPEG}")
multi_picture("phone.jpg", 0x20030000, 0)
convert("progressive.jpg", f"rgb.ppm {JPEG} -interlace Plane")
convert("grey-profile.jpg", f"grey.pgm {JPEG} -profile grey.icc")
convert("grey-rgb-profile.jpg", f"grey.pgm {JPEG}")
tag("grey-rgb-profile.jpg", "-ICC_Profile<=wide.icc")
convert("cmyk.jpg", f"rgb.ppm -colorspace CMYK {JPEG}")
convert("cmyk-profile.jpg", f"rgb.ppm -colorspace CMYK {JPEG} -profile inks.icc")

convert("rgb16.png", "rgb.ppm -blur 0x0.5", "png48:")
convert("alpha.png", "rgba.miff", "png32:")
convert("grey-alpha.png", "rgba.miff -colorspace Gray -depth 8")
convert("grey2.png", "grey.pgm -depth 2")
convert("grey2-key.png", "grey.pgm -depth 2 -define png:color-type=0 -define png:bit-depth=2")
with_chunks("grey2-key.png", b"tRNS\0\2")
convert("palette-alpha.png", "rgba.miff -colors 16", "png8:")
convert("colour-key.png", "rgb.ppm -fill lime -draw 'rectangle 2,2 9,9'", "png24:")
with_chunks("colour-key.png", b"tRNS\0\0\0\xff\0\0")
for name, source, icc in ("profile.png", "rgb.ppm", "wide.icc"), ("grey-profile.png", "grey.pgm", "grey.icc"):
    convert(name, source)
    with_chunks(name, b"iCCPicc\0\0" + zlib.compress((WORK / icc).read_bytes()))
run("convert camera.jpg -define png:exclude-chunks=date,tIME converted.png")
made.append("converted.png")
convert("linear.png", "rgb.ppm")
with_chunks("linear.png", b"gAMA" + struct.pack(">I", 100000))
convert("chromaticities.png", "rgb.ppm")
with_chunks("chromaticities.png", b"gAMA" + struct.pack(">I", 55556),
            b"cHRM" + struct.pack(">8I", 34570, 35850, 73470, 26530, 15960, 84040, 3660, 10))
convert("turned.png", "rgba.miff -rotate 270", "png32:")
tag("turned.png", f"-EXIF:Orientation=6 {NOTES}")

convert("palette.gif", "rgba.miff -colors 32")
convert("profile.gif", "rgb.ppm -colors 32 -profile wide.icc")
convert("offset.gif", "rgb.ppm -colors 32 -repage 40x30+3+2")
convert("interlaced.gif", "rgb.ppm -colors 32 -interlace GIF")
convert("os2.bmp", "rgb.ppm -colors 16 -type Palette", "bmp2:")
convert("rgb.bmp", "rgb.ppm", "bmp3:")
convert("alpha.bmp", "rgba.miff")
convert("alpha16.bmp", "rgba.miff -define bmp:subtype=ARGB1555")
convert("rle.bmp", "rgb.ppm -colors 200 -type Palette -compress RLE", "bmp3:")
convert("profile.bmp", "rgb.ppm -profile wide.icc")

convert("turned.tif", "rgb.ppm -rotate 270 -profile wide.icc -compress LZW -orient RightTop")
tag("turned.tif", NOTES)
convert("big.tif", "rgb.ppm -compress Zip -endian MSB -define tiff:tile-geometry=16x16", "tiff64:")
convert("float.tif", "grey.pgm -define quantum:format=floating-point -depth 32 -compress Zip -define tiff:predictor=1")
convert("premultiplied.tif", "rgba.miff -depth 16 -define tiff:alpha=associated -compress Zip")
convert("planar.tif", "rgb.ppm -interlace Plane -compress Zip")
convert("jpeg-profile.tif", f"rgb.ppm -profile wide.icc -compress JPEG {JPEG}")
convert("fax.tif", "grey.pgm -monochrome -compress Group4")
convert("cmyk.tif", "rgb.ppm -colorspace CMYK -compress Zip")
convert("cmyk-profile.tif", "rgb.ppm -colorspace CMYK -profile inks.icc -compress Zip")
convert("thumbnail.tif", "thumbnail.jpg rgb.ppm -compress Zip")
tag("thumbnail.tif", "-IFD0:SubfileType=1")
convert("tiles12.tif", "grey.pgm -depth 12 -compress Zip -define tiff:tile-geometry=16x16")
convert("webp.tif", "rgb.ppm -compress WebP -define tiff:tile-geometry=32x16")
convert("float-predictor.tif", "rgb.ppm -define quantum:format=floating-point -depth 16 -compress Zip")
run("tiffcp -c jpeg:r:92 -p separate -r 16 planar.tif planar-jpeg.tif")
made.append("planar-jpeg.tif")

webp("lossy.webp", "rgb.ppm", "-q 90")
webp("alpha.webp", "alpha.png", "-q 90")
webp("raw-alpha.webp", "alpha.png", "-q 90 -alpha_method 0")
webp("profile.webp", "profile.png", "-lossless")
webp("turned.webp", "turned.png", "-lossless")
tag("turned.webp", f"-EXIF:Orientation=6 {NOTES}")

# Where ImageMagick 6 ignores what a browser or an editor applies, it is told.
VIEWED = {
    "alpha16.bmp": "alpha16.bmp -channel A -threshold 25% +channel",
    "linear.png": "linear.png -set colorspace RGB",
    "chromaticities.png": f"profile.png -profile {SRGB}",
    "converted.png": f"camera.jpg -auto-orient -profile {SRGB}",
    "offset.gif": "offset.gif -background none -flatten",
    "thumbnail.tif": "thumbnail.tif[1]",
    "turned.png": "turned.png -rotate 90",
    "turned.webp": "turned.webp -rotate 90",
}
for folder in ("readable", "expected", "refused"):
    (HERE / folder).mkdir(exist_ok=True)
for name in made:
    (HERE / "readable" / name).write_bytes((WORK / name).read_bytes())
    managed = f"-profile {SRGB}" if "profile" in name or name in ("camera.jpg", "turned.tif") else ""
    view = VIEWED.get(name, f"{name} -auto-orient {managed}")
    run(f"convert {view} -colorspace sRGB -strip +repage {PLAIN} png32:{HERE}/expected/{name}.png")

# Lossy WebP with every kind of loop filter, beside saturated colour, and what libwebp makes of it.
(HERE / "lossy").mkdir(exist_ok=True)
run(f"convert {HERE}/../photos/coffee.png -resize 83x67! -strip +antialias -fill red -draw 'rectangle 48,0 82,34'"
    " -fill blue -draw 'circle 12,50 12,61' -stroke lime -draw 'line 0,0 82,66' -depth 8 vivid.ppm")
run("cwebp -quiet -q 8 -f 100 -sns 100 vivid.ppm -o coarse.webp")
run("cwebp -quiet -q 100 -segments 1 vivid.ppm -o fine.webp")
run("cwebp -quiet -q 50 -nostrong -sharpness 5 vivid.ppm -o simple-filter.webp")
run("convert vivid.ppm -define webp:partitions=2 -define webp:method=1 -define webp:filter-sharpness=2 partitions.webp")
for name in "coarse.webp", "fine.webp", "simple-filter.webp", "partitions.webp":
    (HERE / "lossy" / name).write_bytes((WORK / name).read_bytes())
    run(f"dwebp -quiet {name} -o {HERE}/lossy/{name}.png")

made.clear()
convert("animation.gif", "rgb.ppm grey.pgm -resize 25%")
convert("pages.tif", "rgb.ppm grey.pgm -resize 25%")
convert("stereo.mpo", "rgb.ppm", "jpeg:")
multi_picture("stereo.mpo", 0x20020002, 0x020002)
run("img2webp alpha.png grey2.png -o animation.webp")
convert("animation.png", "rgb.ppm -resize 25%", "png24:")
frame = [b"fcTL" + struct.pack(">5I2H2B", i, 9, 6, 0, 0, 1, 10, 0, 0) for i in (0, 1)]
second = [frame[1], b"fdAT\0\0\0\2" + zlib.compress(bytes(6 * 28))]
ending = b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in second)
edit("animation.png", lambda png: png[:-12] + ending + png[-12:])
with_chunks("animation.png", b"acTL" + struct.pack(">II", 2, 0), frame[0])
for name in made + ["animation.webp"]:
    (HERE / "refused" / name).write_bytes((WORK / name).read_bytes())
(HERE / "wide.icc").write_bytes((WORK / "wide.icc").read_bytes())
(HERE / "grey.icc").write_bytes((WORK / "grey.icc").read_bytes())
(HERE / "inks.icc").write_bytes((WORK / "inks.icc").read_bytes())

# Scans as cjpeg names them: components, coefficients, and the low bits that they lack before and after.
SCRIPTS = {
    "separate-means": ("-sample 2x2 -restart 2B", "0:0-0,0,0; 1:0-0,0,0; 2:0-0,0,0; 0:1-2,0,1; 0:3-63,0,1; 0:1-63,1,0; 1:1-63,0,0; 2:1-63,0,0;"),
    "deep": ("-sample 2x2,2x1,1x2 -quality 98", "0,1,2:0-0,0,2; 2:1-63,0,0; 0:1-9,0,3; 0,1:0-0,2,1; 0:10-63,0,2; 0:1-9,3,2; 2:0-0,2,1;"
             " 1:1-63,0,1; 0:1-63,2,1; 0,1,2:0-0,1,0; 0:41-63,1,0; 1:1-63,1,0; 0:1-40,1,0;"),
}
for name, (options, script) in SCRIPTS.items():
    (WORK / "scans.txt").write_text(script)
    run(f"cjpeg {options} -scans scans.txt -outfile {HERE}/progressive/{name}.jpg rgb.ppm")

"""Makes the extra pictures that the perceptual overlay was trained on. models/README.md names the packages.

    python overlay_pictures.py UNPACKED_DEBIAN_PACKAGES OUT    # needs Pillow and NumPy
"""
import pathlib
import random
import string
import sys

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

SIDE = 512
PHOTOS = ["lomiri-wallpapers-16.04/**/*.jpg", "mate-backgrounds/**/nature/*.jpg", "palapeli-data/**/collection/*.jpg",
          "plasma-workspace-wallpapers/**/2560x1600.jpg"]
SCREENS = {"debian-handbook/**/en-US/images/*.png": 30, "python-sklearn-doc/**/_images/sphx_glr_plot*_001.png": 20}
PAGES = 30


def files(root, pattern):
    return sorted(path for path in root.glob(pattern) if not path.is_symlink())


def crop(picture, side):
    left, top = (random.randrange(max(1, length - side + 1)) for length in picture.size)
    return picture.crop((left, top, min(left + side, picture.width), min(top + side, picture.height)))


def photos(root):
    """Unscaled, as cameras give them, and shrunk, which leaves more detail in a pixel."""
    for path in (path for pattern in PHOTOS for path in files(root, pattern)):
        picture = Image.open(path).convert("RGB")
        for height in (picture.height, 1200, 800, 560):
            width = picture.width * height // picture.height
            yield crop(picture.resize((width, height), Image.LANCZOS) if height < picture.height else picture, SIDE)


def screens(root):
    for pattern, count in SCREENS.items():
        large = [path for path in files(root, pattern) if min(Image.open(path).size) >= 400]
        for path in random.sample(large, count):
            picture = Image.open(path).convert("RGBA")
            yield crop(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB"), SIDE)


def word():
    letters = random.choice([string.ascii_lowercase] * 4 + [string.digits, string.ascii_uppercase])
    return "".join(random.choices(letters, k=random.randint(2, 9)))


def pages(root):
    """Writing on paper, from plain to barely there."""
    fonts, grain = files(root, "fonts-*/**/*.[ot]tf"), np.random.default_rng(1)
    for _ in range(PAGES):
        ink, top = Image.new("L", (SIDE, SIDE)), 0
        while top < SIDE:
            size = random.randint(11, 26)
            font = ImageFont.truetype(str(random.choice(fonts)), size)
            text = " ".join(word() for _ in range(random.randint(3, 12)))
            ImageDraw.Draw(ink).text((random.randint(-20, 60), top), text, round(6 * 15 ** random.random() ** 1.3), font)
            top += round(size * random.uniform(1.2, 2))
        ink = np.array(ink.filter(ImageFilter.GaussianBlur(random.uniform(0, 0.6))), float)[..., None]
        level = random.choice([random.uniform(170, 250)] * 4 + [random.uniform(10, 90)])
        paper = level + grain.normal(0, 8, 3) + grain.normal(0, random.uniform(0, 2.5), (SIDE, SIDE, 1))
        yield Image.fromarray((paper + (ink if level < 128 else -ink)).round().clip(0, 255).astype(np.uint8))


def main(root, out):
    random.seed(1)
    for source in (photos, screens, pages):
        for number, picture in enumerate(source(root)):
            picture.save(out / f"{source.__name__}-{number:03}.png")


if __name__ == "__main__":
    main(*map(pathlib.Path, sys.argv[1:]))

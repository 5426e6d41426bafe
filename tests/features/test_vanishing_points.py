import numpy as np
import pytest

from paragraph_py.features.pyramid import Pyramid
from paragraph_py.features.vanishing_points import rectify_by_rules
from paragraph_py.geometry import area_scales, project
from support.camera import Shot
from support.sheets import A4, Sheet


@pytest.mark.parametrize("frame", [(1280, 720), (1920, 1080), (3840, 2160)])
def test_a_slanted_grid_is_erased_in_as_much_detail_whatever_the_frames_size(rng, frame):
    grid = np.full((2970, 2100), 255, np.uint8)
    grid[np.arange(2970) % 50 < 4] = grid[:, np.arange(2100) % 300 < 4] = 0
    shot = Shot(Sheet(grid, A4), span=140, turn=rng.uniform(0, 360), tilt=25, noise=1, frame=frame)
    image = shot.image()
    pyramid, to_frame = rectify_by_rules(Pyramid(image))
    places = project(np.linalg.inv(to_frame), rng.uniform(0.05, 0.95, (9000, 2)) * frame)
    assert (image < 150).mean() > 0.05
    assert (pyramid.brightness(places, 0) < 170).mean() < 0.005
    pixels_across = frame[0] / np.sqrt(np.median(area_scales(to_frame, places)))
    assert pixels_across == pytest.approx(1280, rel=0.1)


def test_prose_is_left_alone(sheets):
    assert rectify_by_rules(Pyramid(Shot(sheets[0]).image())) is None

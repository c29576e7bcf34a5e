"""The pit sees that the picture is lost, and can deal on without it."""

from tests.harness import LiveTable, free_port
from tests.screens.supervisor.sitting import click


def test_a_supervisor_deals_without_the_picture_and_requires_it_again(tmp_path, sit):
    video = {"api_url": f"http://127.0.0.1:{free_port()}", "required": True}
    with LiveTable(tmp_path, video=video) as table:
        simon = sit(table)
        simon.sees("No picture: the video server does not answer.", simon.window.banner)
        simon.sign_in()
        simon.sees("Camera\nNo picture", simon.tile)
        click(simon.tile, "Deal without")
        simon.sees("The table deals without its picture", simon.tile)
        table.open()
        click(simon.tile, "Require it")
        simon.sees("This coup will be finished", simon.tile)

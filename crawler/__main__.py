"""The `tadoru` script: `scrapy` with this project's settings, in any folder."""

import gc
import os


def main() -> None:
    gc.set_threshold(50_000)  # importing makes many objects and next to no garbage
    from scrapy.cmdline import execute
    from scrapy.utils.project import ENVVAR, get_project_settings

    users_module, os.environ[ENVVAR] = os.environ.get(ENVVAR), "crawler.settings"
    settings = get_project_settings()
    if users_module:  # laid over ours, so it need hold only what it changes
        settings.setmodule(users_module)
        settings.add_to_list("SPIDER_MODULES", "crawler.spiders")
    execute(settings=settings)


if __name__ == "__main__":
    main()

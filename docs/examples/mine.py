from scrapy.exceptions import DropItem

from pipelines.items import Place


class KeepReachable:
    """Drops the places that have no phone number, and gives the others a link to call."""

    def process_item(self, item):
        if isinstance(item, Place):
            if not item["phone"]:
                raise DropItem("no phone", log_level="DEBUG")
            item["call"] = f"tel:{item['phone']}"
        return item

from crawler.network.notes import Refused as Refused
from crawler.network.notes import SiteNotes as SiteNotes

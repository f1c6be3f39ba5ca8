from crawler.network.subrequests import download_for

run_errand = download_for

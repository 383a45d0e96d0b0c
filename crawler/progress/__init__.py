"""What a crawl has fetched and what it still owes, so that the next crawl goes on from there.

Spiders keep a `ledger` for each month. It is saved in the store, in the same transaction as the mail.
"""

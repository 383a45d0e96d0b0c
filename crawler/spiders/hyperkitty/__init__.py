"""HyperKitty, the archive of Mailman 3: a REST listing of all mail, and mbox exports by day."""

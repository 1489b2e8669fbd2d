"""Does a worker's part."""

from blindtaste.core.jobs import ledger


def run_jobs():
    ledger.sweep()
    for job in ledger.due():
        ledger.run(job.pk)

"""A crawl through the recording. Its pages are recorded as fetches, and its own record lists them."""

from dataclasses import asdict, replace

from kin_notebook.core.errors import RecordingError
from kin_notebook.core.extract.document import Document
from kin_notebook.core.research.crawl.plan import Plan, Report, Visit
from kin_notebook.core.research.fetch import replayed
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.store.capture import Capture
from kin_notebook.core.store.outcome import Call, Json, Outcome
from kin_notebook.core.store.recorder import Recorder

_TOTALS = ("requested", "ended_by", "skipped", "skipped_urls")


async def crawl(plan: Plan, runtime: Runtime, report: Report) -> None:
    call = Call("crawl", asdict(plan), f"web_crawl of {plan.url}")
    if outcome := runtime.recorder.replayed(call):
        offline = replace(runtime, recorder=Recorder("replay", runtime.recorder.recording))
        try:
            report.visits += [await _replay_visit(visit, offline) for visit in outcome.result["visits"]]
            for name in _TOTALS:
                setattr(report, name, outcome.result[name])
        except (LookupError, TypeError):
            raise RecordingError(f"The recording is damaged: the record of the {call.label} is not a crawl.") from None
        return
    from kin_notebook.core.research.crawl.walk import Walk

    bounds = runtime.settings.bounds
    capped = replace(
        plan, max_pages=min(plan.max_pages, bounds.max_pages), max_depth=min(plan.max_depth, bounds.max_depth)
    )
    lasting = await Walk(capped, runtime, report).run()
    if report.ended_by in ("max_pages", "max_depth") and getattr(capped, report.ended_by) < getattr(
        plan, report.ended_by
    ):
        report.ended_by = f"the host's {report.ended_by}"
    result = {name: getattr(report, name) for name in _TOTALS} | {"visits": [_stored(each) for each in report.visits]}
    await runtime.recorder.keep(call, Outcome(result, lasting))


def _stored(visit: Visit) -> Json:
    capture = visit.capture
    refusal = None if capture.retrieved_at else {"status": capture.document.status, "error": capture.document.error}
    return {"url": capture.url, "depth": visit.depth, "found_on": visit.found_on, "refusal": refusal}


async def _replay_visit(stored: Json, offline: Runtime) -> Visit:
    if refusal := stored["refusal"]:
        capture: Capture | None = Capture(stored["url"], Document(status=refusal["status"], error=refusal["error"]))
    else:
        capture = await replayed(stored["url"], offline, None)
    assert capture is not None  # offline, a miss raises
    return Visit(capture, stored["depth"], stored["found_on"])

"""What a user's studies share, whether their files hold volumes or region series."""

import numpy as np

from bench.data.fmri.layout import stem
from bench.data.fmri.pairing import Pairs
from bench.data.fmri.participants import Participants
from bench.data.fmri.subjects import Subjects
from bench.data.tables.labels import binary_labels, refuse_missing
from bench.data.tables.names import as_written, quoted


def paired_subjects(table: Participants, pairs: Pairs, positive: object) -> Subjects:
    rows = pairs.rows
    target = table.target.iloc[rows]
    labels = binary_labels(target, positive)
    autism = as_written(target.iloc[labels.argmax()])
    notes = [*table.notes, *pairs.notes, f"Autism is {quoted(autism)} in {quoted(target.name)}."]

    sites = None
    if table.sites is not None:
        refuse_missing(table.sites.iloc[rows], f"The site {quoted(table.sites.name)}")
        sites = np.array([as_written(site) for site in table.sites.iloc[rows]])

    people = table.ids.iloc[rows].to_numpy(str)
    several = np.bincount(rows)[rows] > 1
    if several.any():
        notes.append(f"Have several scans each: {', '.join(np.unique(people[several]))}.")
    return Subjects(
        ids=np.where(several, [stem(scan) for scan in pairs.scans], people),
        labels=labels,
        sites=sites,
        groups=people if several.any() else None,
        covariates=(
            None if table.covariates.empty else table.covariates.iloc[rows].reset_index(drop=True)
        ),
        notes=tuple(notes),
    )

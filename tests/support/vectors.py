"""Readers for the public known-answer files."""

import re


def nist_records(path):
    """(section, {name: text}) for each record of a CAVP file."""
    section = None
    for paragraph in re.split(r"\n\s*\n", path.read_text()):
        headings = re.findall(r"^\[(.*)\]", paragraph, re.MULTILINE)
        section = next((heading for heading in headings if not heading.startswith("B.")), section)
        if record := dict(re.findall(r"^(\w+) = (.*?)\s*$", paragraph, re.MULTILINE)):
            yield section, record


def rsa_labs_fields(path):
    """(title, bytes) for each field of a file from RSA Laboratories."""
    for title, digits in re.findall(r"^# ([\w' ]+):\s*\n((?:[0-9a-f ]+\n)+)", path.read_text(), re.MULTILINE):
        yield title, bytes.fromhex(digits)

"""Numbers to tables, figures and documents. A report is data; each format only renders it."""

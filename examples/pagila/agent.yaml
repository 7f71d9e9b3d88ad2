name: pagila
source:
  url: ${PAGILA_URL:-postgres://localhost/pagila}

name: sakila
source:
  url: ${PAGILA_URL:-postgres://localhost/pagila}

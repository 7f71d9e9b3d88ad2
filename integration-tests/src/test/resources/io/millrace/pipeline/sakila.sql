CREATE DOMAIN year AS integer;
CREATE TYPE mpaa_rating AS ENUM ('G', 'R');
CREATE TABLE country (country_id int PRIMARY KEY, country text);
CREATE TABLE city (city_id int PRIMARY KEY, city text, country_id int);
CREATE TABLE address (address_id int PRIMARY KEY, address text, city_id int);
CREATE TABLE customer (customer_id int PRIMARY KEY, store_id int, first_name text, last_name text, email text, address_id int);
CREATE TABLE language (language_id int PRIMARY KEY, name char(20));
CREATE TABLE film (film_id int PRIMARY KEY, title text, release_year year, language_id int, rental_rate numeric(4, 2), rating mpaa_rating);
CREATE TABLE store (store_id int PRIMARY KEY, manager_staff_id int, address_id int);
CREATE TABLE staff (staff_id int PRIMARY KEY, first_name text, last_name text, address_id int, store_id int, active boolean);
CREATE TABLE inventory (inventory_id int PRIMARY KEY, film_id int, store_id int);
CREATE TABLE rental (rental_id int PRIMARY KEY, rental_date timestamptz, inventory_id int, customer_id int, return_date timestamptz, staff_id int);
CREATE TABLE payment (payment_id int, customer_id int, staff_id int, rental_id int, amount numeric(5, 2), payment_date timestamptz,
                      PRIMARY KEY (payment_date, payment_id));

INSERT INTO country VALUES (1, 'Portugal'), (2, 'Chile');
INSERT INTO city VALUES (1, 'Faro', 1), (2, 'Arica', 2);
INSERT INTO address VALUES (1, '1 Quay', 1), (2, '2 Hill', 2), (3, '3 Square', 1);
INSERT INTO customer VALUES (1, 1, 'Ada', 'Reis', 'ada@example.com', 1), (2, 2, 'Bo', 'Vera', NULL, 2);
INSERT INTO language VALUES (1, 'English');
INSERT INTO film VALUES (1, 'Weir', 2006, 1, 0.99, 'G'), (2, 'Sluice', 2007, 1, 2.99, 'R');
INSERT INTO store VALUES (1, 1, 3), (2, 2, 2);
INSERT INTO staff VALUES (1, 'Cy', 'Lobo', 3, 1, true), (2, 'Di', 'Paz', 2, 2, true);
INSERT INTO inventory VALUES (1, 1, 1), (2, 2, 2);
INSERT INTO rental VALUES
  (1, '2022-05-30 23:30Z', 1, 1, '2022-06-02 00:30Z', 1), (2, '2022-06-25 12:00Z', 2, 1, NULL, 2), (3, '2022-07-01 12:00Z', 1, 2, NULL, 1);
INSERT INTO payment VALUES
  (1, 1, 1, 1, 0.99, '2022-05-31 23:30Z'), (2, 1, 2, 1, 1.50, '2022-06-02 00:30Z'), (3, 1, 2, 2, 2.99, '2022-06-25 12:00Z'),
  (4, 2, 1, 3, 0.99, '2022-07-01 12:00Z');

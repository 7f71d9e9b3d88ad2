name: shop
source: {url: 'jdbc:sqlite:shop.db'}

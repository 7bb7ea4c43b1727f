import unittest

from primes import count_primes


class CountPrimes(unittest.TestCase):
    def test_there_are_none_below_two(self):
        self.assertEqual([count_primes(limit) for limit in (-3, 0, 1, 2)], [0, 0, 0, 0])

    def test_the_limit_itself_is_left_out(self):
        self.assertEqual([count_primes(limit) for limit in (3, 11, 12)], [1, 4, 5])

    def test_squares_of_primes_are_not_prime(self):
        self.assertEqual([count_primes(limit) for limit in (5, 10, 26, 50, 1_000)], [2, 4, 9, 15, 168])

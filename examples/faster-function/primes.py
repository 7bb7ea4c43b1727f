def count_primes(limit):
    """How many prime numbers are smaller than `limit`."""
    count = 0
    for number in range(2, limit):
        divisors = 0
        for candidate in range(2, number):
            if number % candidate == 0:
                divisors += 1
        if divisors == 0:
            count += 1
    return count

! Integers of each kind, and reals in half precision.
! RUN: compare-device %s
module cases
  implicit none
contains
  subroutine compute(x, n, r)
    !$acc routine seq
    real(8), intent(in) :: x
    integer, intent(in) :: n
    complex(8), intent(inout) :: r(24, 99)
    integer(1) :: tiny
    integer(2) :: short
    integer(8) :: long
    integer(16) :: wide
    integer :: bits
    real(2) :: half
    tiny = int(n, 1)
    short = int(-n, 2)
    long = 1000003_8*n
    wide = int(long, 16)*long*long*long + n
    bits = 12345*n

    r(:8, 1) = [n**n, (-n)**n, n**(-n), (-1)**(-n), 1**(n - 9), n**5, 0**(n - n), 2**n]
    r(:4, 2) = [integer(8) :: 2_1**tiny, short**3_2, int(n, 8)**(n + 12), long**2]
    r(:7, 3) = [mod(-bits, 7), modulo(-bits, 7), modulo(bits, -n), sign(n, -1), dim(n, 4), abs(-n), -bits/n]
    r(:6, 4) = [popcnt(bits), poppar(long), leadz(wide), trailz(short), leadz(tiny), popcnt(wide)]
    r(:8, 5) = [ishft(bits, -n), ishftc(bits, n, 12), ibits(bits, n, 5), ibset(bits, n), ibclr(bits, n), &
                dshiftl(bits, -bits, n), merge_bits(bits, n, 255), shifta(-bits, n)]
    call mvbits(n, 0, 3, bits, n)
    r(:3, 6) = [bits, maskl(n), maskr(n)]
    r(:4, 7) = int([mod(wide, 1000033_16), wide/(wide/1000), modulo(-wide, 97_16), shiftr(wide, 70)], 8)
    r(:3, 8) = [real(wide, 8), real(-wide, 8), real(real(wide, 4), 8)]
    r(:3, 9) = int([int(x*1d30, 16)/10_16**20, int(-x*1d5, 16), int(real(x)*1e20, 16)/10_16**15], 8)
    r(:3, 10) = [transfer(real(x), n), transfer([short, short], n), int(transfer(x, long)/2_8**40)]
    r(:2, 11) = transfer(x, [n])
    r(:3, 12) = transfer([n, bits], short, 3)

    half = real(x, 2)
    r(:4, 13) = [half + half, sqrt(half), exp(half), half**n]
    r(:2, 14) = [nint(half*8), int(half*8)]
  end subroutine
end module

include 'compare.inc'
